-- Grain: per case, one event per filled column that is read. The table stamps none of them.
-- Available: the preoperative assessment, just before anaesthesia or the recording starts, whichever is first;
-- the totals, once surgery, anaesthesia and the recording have all ended. dx, approach, position, ane_type, airway
-- and lines may record what was done rather than what was planned, and are never read.
CREATE OR REPLACE VIEW clinical_data_events AS
WITH cases AS (
    SELECT *, least(anestart, 0) - 1 AS assessed, greatest(opend, aneend, caseend) AS ended
    FROM clinical_data
    WHERE caseid IN (FROM timelines)
), preoperative_numbers AS (
    UNPIVOT (
        SELECT
            caseid, assessed AS seconds, height, weight, asa::DOUBLE AS asa, preop_hb, preop_plt, preop_pt, preop_aptt,
            preop_na, preop_k, preop_gluc, preop_alb, preop_ast, preop_alt, preop_bun, preop_cr, preop_ph, preop_hco3,
            preop_be, preop_pao2, preop_paco2, preop_sao2
        FROM cases
    ) ON COLUMNS(* EXCLUDE (caseid, seconds)) INTO NAME item VALUE number
), totals AS (
    UNPIVOT (SELECT caseid, ended AS seconds, COLUMNS('^intraop_') FROM cases)
    ON COLUMNS('^intraop_') INTO NAME item VALUE number
), facts AS (
    SELECT
        caseid, seconds, code, converted(number, concept) AS value,
        measurement_fault(number, NULL, concept) AS fault
    FROM (FROM preoperative_numbers UNION ALL FROM totals) JOIN concept_items AS concept USING (item)
    UNION ALL BY NAME
    SELECT caseid, assessed AS seconds, unnest(list_filter([
        CASE WHEN preop_htn = 1 THEN 'diagnosis/vitaldb/hypertension' END,
        CASE WHEN preop_dm = 1 THEN 'diagnosis/vitaldb/diabetes' END,
        rhythm_code(preop_ecg),
        'diagnosis/lung_function/' || snake_case(preop_pft)
    ], lambda finding: finding IS NOT NULL)) AS code
    FROM cases
    UNION ALL BY NAME
    SELECT
        caseid, adm AS seconds, 'encounter/admission/unknown' AS code,
        CASE WHEN adm < -10 * 365 * 86400 THEN 'implausible time' END AS fault  -- a placeholder, 117 years back
    FROM cases
    UNION ALL BY NAME
    SELECT caseid, opstart AS seconds, 'encounter/surgery_start' AS code FROM cases
)
SELECT
    caseid AS timeline_id, caseid AS encounter_id, at_second(seconds) AS time, time AS available_at, code, value, fault
FROM facts;
