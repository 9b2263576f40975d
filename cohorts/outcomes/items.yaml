# MIMIC-IV items that only the labels read: procedureevents, and outputevents for bladder irrigation.
dialysis: [225441, 225802, 225803, 225805, 225809, 225955]
ventilation: [225792]
cardiac_arrest: [225466]
irrigant_in: [227488]
irrigant_out: [227489]
