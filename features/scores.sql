-- Grain: one row per sample of `measured`, with every feature of any source. score_macros.sql has the formulas.
-- A name ends in proxy when some input of the published score is not recorded and something else stands in for it.
WITH patients AS (
    SELECT
        *,
        age_last AS age,
        emergency_last AS emergency,
        height_last AS height,
        weight_last AS weight,
        asa_last AS asa,
        surgery_start_hours_since AS hours_in_surgery,
        round(weight / (height / 100) ** 2, 4) AS worked_out_bmi,
        coalesce(CASE WHEN worked_out_bmi BETWEEN 8 AND 120 THEN worked_out_bmi END, bmi_last) AS bmi,
        round(ckd_epi(creatinine_last, age, CASE sex WHEN 'F' THEN true WHEN 'M' THEN false END), 4) AS egfr,
        coalesce(gcs_last, gcs_eye_last + gcs_verbal_last + gcs_motor_last) AS gcs,
        list_sum([*COLUMNS('^on_')]) - on_oral_anticoagulant AS medication_classes,  -- it is an anticoagulant too
        charlson_points AS charlson,
        charlson_points + charlson_age_points(age) AS charlson_with_age,
        charlson AS charlson_proxy,
        charlson_with_age AS charlson_with_age_proxy,
        -- From chronic disease alone, after the society's examples for each class.
        CASE
            WHEN has_metastasis + has_severe_liver_disease > 0 OR has_heart_failure + has_dialysis = 2 THEN 4
            WHEN has_heart_failure + has_ischaemic_heart_disease + has_cerebrovascular_disease + has_copd
                + has_dialysis + has_complicated_diabetes > 0 OR charlson_points >= 3 OR bmi >= 40 THEN 3
            WHEN patient_risk_proxy > 0 OR bmi >= 30 THEN 2
            ELSE 1
        END AS asa_proxy
    FROM measured JOIN sample_facts USING (sample_id)
), operations AS (
    SELECT
        procedure_group,
        specialty AS procedure_specialty,
        list_position(['low', 'medium', 'high'], procedure_risk) AS procedure_risk,
        possum_severity AS procedure_severity,
        sort_high_risk_specialty, sort_extra_major, rcri_high_risk
    FROM procedure_groups
), possum_inputs AS (
    SELECT
        *,
        CASE
            WHEN has_heart_failure + on_oral_anticoagulant > 0 THEN 4
            WHEN has_hypertension + on_diuretic + on_digoxin + on_beta_blocker + on_renin_angiotensin_blocker
                + on_calcium_channel_blocker + on_vasodilator > 0 THEN 2
            ELSE 1
        END AS heart_points,
        CASE WHEN has_copd = 1 THEN 4 WHEN has_chronic_lung_disease = 1 THEN 2 ELSE 1 END AS lung_points,
        CASE
            WHEN ecg = 'atrial_fibrillation' OR (ecg IS NULL AND has_atrial_fibrillation = 1) THEN 4
            WHEN ecg <> 'sinus' THEN 8
            ELSE 1
        END AS ecg_points,
        coalesce(systolic_pressure_last, arterial_systolic_pressure_last) AS systolic
    FROM patients LEFT JOIN operations USING (procedure_group)
)
SELECT
    *,
    rcri(
        rcri_high_risk, has_ischaemic_heart_disease = 1, has_heart_failure = 1, has_cerebrovascular_disease = 1,
        has_insulin_dependence = 1 OR (on_insulin = 1 AND has_diabetes + has_complicated_diabetes > 0), creatinine_last
    ) AS rcri_proxy,
    sort_logit(
        CASE WHEN $has_asa THEN asa ELSE asa_proxy END,
        if(emergency = 1, 'urgent', 'elective'),
        sort_high_risk_specialty, sort_extra_major, has_cancer + has_metastasis > 0, age
    ) AS sort_logit_proxy,
    possum_physiology(
        age, heart_points, lung_points, systolic, heart_rate_last, gcs, haemoglobin_last, white_cells_last,
        urea_nitrogen_last, sodium_last, potassium_last, ecg_points
    ) AS possum_physiology_proxy,
    -- The number of procedures, blood loss and soiling are operative findings, so each scores 1.
    3 + coalesce(procedure_severity, 1) + if(emergency = 1, 4, 1)
        + CASE WHEN has_metastasis = 1 THEN 8 WHEN has_cancer = 1 THEN 2 ELSE 1 END AS possum_operative_proxy,
    p_possum_logit(possum_physiology_proxy, possum_operative_proxy) AS p_possum_logit_proxy
FROM possum_inputs
