# Common mistakes with this source, whose cost `periop leak-cost` measures.

count_of_operations:
  description: The patient's number of operations, later ones included, is an input.
  columns: SELECT caseid AS encounter_id, count(*) OVER (PARTITION BY subjectid) AS operations FROM clinical_data

intraoperative_totals:
  description: The operation's duration, blood loss, fluids and drug totals count before it starts.
  anchors: [before_anaesthesia]
  columns: SELECT caseid AS encounter_id, opend - opstart AS duration, COLUMNS('^intraop_') FROM clinical_data

lines_placed:
  description: Whether arterial and central lines were placed counts before the operation starts.
  anchors: [before_anaesthesia]
  columns: SELECT caseid AS encounter_id, COLUMNS('^[ac]line[12]$') IS NOT NULL FROM clinical_data
