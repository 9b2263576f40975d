-- Grain: one event per distinct dose and class of its ingredient, by its name or its ATC code. No amount is recorded.
-- The route `ex` covers creams, drops and inhalers alike, so of those only a bronchodilator has a class.
-- Available: after the usual bedside delay, as the time of entry is not recorded.
CREATE OR REPLACE VIEW doses AS
WITH ingredients AS (
    SELECT subject_id, chart_time, route, drug_name AS name, atc_code AS atc FROM medications
    UNION ALL
    SELECT subject_id, chart_time, route, drug_name2, atc_code2 FROM medications WHERE concat(drug_name2, atc_code2) <> ''
    UNION ALL
    SELECT subject_id, chart_time, route, drug_name3, atc_code3 FROM medications WHERE concat(drug_name3, atc_code3) <> ''
)
SELECT DISTINCT
    subject_id, chart_time, coalesce(name, atc) AS drug, coalesce(atc, '') AS atc_code,
    if(lower(route) = 'ex', 'inhaled', '') AS route
FROM ingredients
WHERE subject_id IN (FROM timelines);

CREATE OR REPLACE TABLE dose_codes AS
WITH drugs AS MATERIALIZED (
    SELECT DISTINCT drug, route, atc_code FROM doses
), names AS (
    SELECT DISTINCT drug, route FROM drugs
), found AS (
    SELECT drug, route, atc_code, class, code FROM drugs JOIN drug_codes(names, 'inspire') USING (drug, route)
    UNION
    SELECT drug, route, atc_code, class, 'medication/' || class
    FROM drugs JOIN atc_classes ON starts_with(atc_code, prefix)
    WHERE route = '' OR class = 'bronchodilator'
)
FROM found QUALIFY class IS NOT NULL OR count(class) OVER (PARTITION BY drug, route, atc_code) = 0;

CREATE OR REPLACE VIEW medications_events AS
SELECT subject_id AS timeline_id, at_minute(chart_time) AS time, known_at(time, NULL, bedside_delay()) AS available_at, code
FROM doses LEFT JOIN dose_codes USING (drug, route, atc_code);
