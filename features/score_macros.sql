-- The published formulas, as functions of their own inputs. scores.sql says where each input comes from.

-- CKD-EPI 2021 (Inker), in mL/min/1.73 m2, from creatinine in mg/dL.
CREATE OR REPLACE MACRO ckd_epi(creatinine, age, is_female) AS 142 * pow(0.9938, age) * CASE
    WHEN is_female THEN 1.012 * pow(creatinine / 0.7, if(creatinine < 0.7, -0.241, -1.2))
    WHEN NOT is_female THEN pow(creatinine / 0.9, if(creatinine < 0.9, -0.302, -1.2))
END;

CREATE OR REPLACE MACRO charlson_age_points(age) AS CASE
    WHEN age >= 80 THEN 4 WHEN age >= 70 THEN 3 WHEN age >= 60 THEN 2 WHEN age >= 50 THEN 1 WHEN age < 50 THEN 0
END;

-- In the three scores below, an unknown input scores as normal.
CREATE OR REPLACE MACRO point(is_present) AS if(is_present, 1, 0);

-- Revised Cardiac Risk Index (Lee 1999).
CREATE OR REPLACE MACRO rcri(high_risk_surgery, ischaemic_heart, heart_failure, stroke, insulin, creatinine) AS
    point(high_risk_surgery) + point(ischaemic_heart) + point(heart_failure) + point(stroke) + point(insulin)
    + point(creatinine > 2.0);

-- SORT v1 (Protopapa 2014): the logit of death within 30 days.
CREATE OR REPLACE MACRO sort_logit(asa, urgency, high_risk_specialty, complex_surgery, cancer, age) AS -7.366
    + CASE WHEN asa >= 5 THEN 4.081 WHEN asa = 4 THEN 2.388 WHEN asa = 3 THEN 1.411 ELSE 0 END
    + CASE urgency WHEN 'immediate' THEN 2.452 WHEN 'urgent' THEN 1.657 WHEN 'expedited' THEN 1.236 ELSE 0 END
    + 0.712 * point(high_risk_specialty) + 0.381 * point(complex_surgery) + 0.667 * point(cancer)
    + CASE WHEN age >= 80 THEN 1.591 WHEN age >= 65 THEN 0.777 ELSE 0 END;

-- POSSUM (Copeland 1991). A value scores 1, 2 or 4 in the first of three nested ranges that holds it, and 8 outside.
CREATE OR REPLACE MACRO possum_points(x, low_1, high_1, low_2, high_2, low_4, high_4) AS CASE
    WHEN x < low_4 OR x > high_4 THEN 8 WHEN x < low_2 OR x > high_2 THEN 4 WHEN x < low_1 OR x > high_1 THEN 2 ELSE 1
END;

-- heart, lungs and ecg are already points. Values are rounded as the table prints them; null is an open end.
CREATE OR REPLACE MACRO possum_physiology(
    age, heart, lungs, systolic, pulse, gcs, haemoglobin, white_cells, urea_nitrogen, sodium, potassium, ecg
) AS heart + lungs + ecg
    + possum_points(floor(age), NULL, 60, NULL, 70, NULL, NULL)
    + possum_points(round(systolic), 110, 130, 100, 170, 90, NULL)
    + possum_points(round(pulse), 50, 80, 40, 100, 40, 120)
    + possum_points(gcs, 15, NULL, 12, NULL, 9, NULL)
    + possum_points(round(haemoglobin, 1), 13, 16, 11.5, 17, 10, 18)
    + possum_points(round(white_cells, 1), 4, 10, 3.1, 20, NULL, NULL)
    + possum_points(round(urea_nitrogen * 0.357, 1), NULL, 7.5, NULL, 10, NULL, 15)
    + possum_points(round(sodium), 136, NULL, 131, NULL, 126, NULL)
    + possum_points(round(potassium, 1), 3.5, 5, 3.2, 5.3, 2.9, 5.9);

-- P-POSSUM (Prytherch 1998): the logit of death.
CREATE OR REPLACE MACRO p_possum_logit(physiology, operative) AS -9.065 + 0.1692 * physiology + 0.1550 * operative;
