-- What the event SQL of every source shares.

-- When a row became known: the later of when it happened and when it was recorded, as either can come first.
-- With no recording time, `assumed_delay` stands in. The papers' timing takes the first alone.
CREATE OR REPLACE MACRO known_at(happened, recorded, assumed_delay) AS
    CASE WHEN getvariable('event_time') THEN happened
         ELSE greatest(happened, coalesce(recorded, happened + assumed_delay)) END;

-- Each is longer than 95% of the recorded delays of its kind in the MIMIC-IV demo.
CREATE OR REPLACE MACRO report_delay() AS INTERVAL 6 HOURS;
CREATE OR REPLACE MACRO bedside_delay() AS INTERVAL 4 HOURS;
CREATE OR REPLACE MACRO infusion_delay() AS INTERVAL 9 HOURS;
CREATE OR REPLACE MACRO order_delay() AS INTERVAL 72 HOURS;

-- A date could mean any moment of its day, so it counts from the next midnight.
CREATE OR REPLACE MACRO day_end(day) AS date_trunc('day', day) + INTERVAL 1 DAY;
-- The same for a column that mixes dates and times, where a midnight is taken for a date.
CREATE OR REPLACE MACRO at_latest(moment) AS if(moment::TIME = TIME '00:00', moment + INTERVAL '23:59:59', moment);

-- eICU and VitalDB have offsets and no dates.
CREATE OR REPLACE MACRO at_second(seconds) AS TIMESTAMP '2100-01-01' + to_microseconds(round(seconds * 1e6)::BIGINT);
CREATE OR REPLACE MACRO at_minute(minutes) AS TIMESTAMP '2100-01-01' + to_minutes(minutes);

-- The offset given to eICU's declared exceptions, which have no true time: a year before unit admission.
CREATE OR REPLACE MACRO beforehand() AS -365 * 24 * 60;

-- `concept` is the joined row of concept_items, whose fields are null for an item outside the dictionary.
CREATE OR REPLACE MACRO as_stated(number, concept) AS
    CASE WHEN concept.scale <> 1 OR concept.shift <> 0 THEN round(number * concept.scale + concept.shift, 4)
         ELSE number END;

CREATE OR REPLACE MACRO is_in_other_unit(number, concept) AS
    concept.has_other_unit AND as_stated(number, concept) NOT BETWEEN concept.low AND concept.high;

CREATE OR REPLACE MACRO converted(number, concept) AS CASE
    WHEN is_in_other_unit(number, concept) THEN round(number * concept.other_scale + concept.other_shift, 4)
    ELSE as_stated(number, concept)
END;

CREATE OR REPLACE MACRO unit_remark(number, concept) AS
    CASE WHEN is_in_other_unit(number, concept) THEN 'in another unit than stated' END;

-- A number as people write it, such as 25,000 or .5. A decimal comma is not one.
CREATE OR REPLACE MACRO number_pattern() AS '((?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)';
CREATE OR REPLACE MACRO number_between(before, text, after) AS
    try_cast(replace(regexp_extract(text, '(?i)^' || before || number_pattern() || after, 1), ',', '') AS DOUBLE);

-- The limit in a result beyond what the assay measures: "<0.01.  See note" or "GREATER THAN 20", but not "<1:40".
CREATE OR REPLACE MACRO bound_in(text) AS number_between('(?:[<>]=?|less than|greater than) *', text, '\.?(?:[* ]|$)');
CREATE OR REPLACE MACRO result_in(text) AS coalesce(try_cast(text AS DOUBLE), bound_in(text));

CREATE OR REPLACE MACRO measurement_fault(number, unit, concept) AS CASE
    WHEN number IS NULL THEN 'no numeric value'
    WHEN unit <> concept.usual_unit AND NOT contains(concept.units, '|' || lower(unit) || '|')
        THEN 'unknown unit: ' || unit
    -- The default bounds shut out NaN and infinity.
    WHEN converted(number, concept) NOT BETWEEN coalesce(concept.low, -1e12) AND coalesce(concept.high, 1e12)
        THEN 'implausible value'
END;

CREATE OR REPLACE MACRO snake_case(text) AS trim(regexp_replace(lower(text), '[^a-z0-9]+', '_', 'g'), '_');

-- Whether a hospital's own label for an output names a volume of urine. Some count the voids instead.
CREATE OR REPLACE MACRO is_urine(label) AS
    regexp_matches(label, '(?i)urin|foley|void|ureth(r|al)|condom|suprapubic|nephrostomy|urostomy|ile(o|al) ?conduit'
        || '|(indwelling|straight|strait|texas) *cath|\buop?\b')
    AND NOT regexp_matches(label, '(?i)count|occurrence|unmeasured|stool|irrig');

CREATE OR REPLACE MACRO rhythm_code(text) AS 'vital/rhythm/' || CASE
    WHEN contains(lower(text), 'atrial f') THEN 'atrial_fibrillation'  -- or flutter
    WHEN contains(lower(text), 'pace') THEN 'paced'
    WHEN contains(lower(text), 'block') THEN 'conduction_block'
    WHEN contains(lower(text), 'premature') THEN 'ectopic'
    WHEN contains(lower(text), 'sinus') THEN 'sinus'
    WHEN text IS NOT NULL THEN 'other'
END;

-- For a relation of distinct (drug, route): a row per ingredient and class of the drug, or one with neither.
-- A HICL number, written into either as hicl83, counts only if no word names an ingredient.
CREATE OR REPLACE MACRO drug_ingredients(drugs) AS TABLE
WITH words AS (
    SELECT drug, route, unnest(regexp_extract_all(lower(drug || ' ' || route), 'hicl[0-9]+|[a-z]+')) AS word
    FROM query_table(drugs)
), forms AS (
    SELECT drug, route, bool_or(form = 'local') AS is_local FROM words JOIN drug_forms USING (word) GROUP BY ALL
), ingredients AS (
    SELECT DISTINCT drug, route, ingredient, class
    FROM words JOIN drug_words USING (word) LEFT JOIN forms USING (drug, route)
    WHERE is_local IS NULL OR (may_be_inhaled AND NOT is_local)
    QUALIFY starts_with(word, 'hicl') = bool_and(starts_with(word, 'hicl')) OVER (PARTITION BY drug, route)
)
SELECT drug, route, ingredient, class FROM query_table(drugs) LEFT JOIN ingredients USING (drug, route);

-- For the same relation: a row per class of the drug, or one under its own name if it has none.
CREATE OR REPLACE MACRO drug_codes(drugs, source) AS TABLE
SELECT DISTINCT drug, route, class, 'medication/' || coalesce(class, source || '/' || snake_case(drug)) AS code
FROM drug_ingredients(drugs);

-- Those rows, and one more that `is_drug`: the drug itself, named for its ingredients.
CREATE OR REPLACE MACRO drug_and_class_codes(drugs, source) AS TABLE
SELECT *, false AS is_drug FROM drug_codes(drugs, source)
UNION ALL
SELECT
    drug, route, NULL,
    'drug/' || coalesce(string_agg(DISTINCT ingredient, '_' ORDER BY ingredient), source || '/' || snake_case(drug)),
    true
FROM drug_ingredients(drugs)
WHERE drug IS NOT NULL
GROUP BY drug, route;

-- A drug's dose in its joined row of dose_units. A range is no dose, and 0 stands for a sliding scale or a blank.
CREATE OR REPLACE MACRO dose(is_drug, amount, dose_unit) AS
    CASE WHEN is_drug AND amount > 0 AND amount < 1e9 THEN round(amount * dose_unit.scale, 6) END;

-- A code ends in the unit of its dose, so that all values of one code can be compared.
CREATE OR REPLACE MACRO dosed_code(code, dose, dose_unit) AS if(dose IS NULL, code, code || '/' || dose_unit.unit);

-- For a relation of orders that begin (step 1) and end (step -1): the moments when a class is started or stopped.
-- An order that ends as another begins is a switch, not an action, and so is a start that follows a start.
-- Each action looks back only, so no later row can change it.
CREATE OR REPLACE MACRO medication_actions(steps) AS TABLE
WITH moments AS (
    SELECT timeline_id, encounter_id, class, available_at, sum(step) > 0 AS is_start
    FROM query_table(steps)
    WHERE class IS NOT NULL AND available_at IS NOT NULL
    GROUP BY ALL
    HAVING sum(step) <> 0
)
SELECT
    timeline_id, encounter_id, available_at AS time, available_at,
    CASE WHEN is_start THEN 'action/start/' ELSE 'action/stop/' END || class AS code
FROM moments
QUALIFY is_start <> lag(is_start, 1, false) OVER (PARTITION BY timeline_id, encounter_id, class ORDER BY available_at);
