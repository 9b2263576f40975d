-- Grain: one row per column and day of getvariable('days'): the Kaplan-Meier estimate of being free of the label,
-- with Greenwood's 95% interval on the log-log scale. Survival counts from the operation and readmission from
-- discharge. Readmission is censored by death. Someone censored on a day is still at risk on it.
WITH durations AS (
    SELECT heading, happened, date_diff(
        'day', if(starts_with(label, 'readmission'), discharged_at, operated_at),
        if(happened = 1, onset, follow_up_end)
    ) AS day
    FROM described JOIN labelled USING (sample_id) JOIN eligible USING (sample_id)
    WHERE label = getvariable('label') AND happened IS NOT NULL
), steps AS (
    SELECT
        heading, day, sum(happened)::BIGINT AS events,
        (sum(count(*)) OVER (PARTITION BY heading ORDER BY day DESC))::BIGINT AS at_risk
    FROM durations
    GROUP BY heading, day
), estimates AS (
    SELECT
        heading, shown_day,
        coalesce(max(at_risk) FILTER (day >= shown_day), 0) AS at_risk,
        coalesce(sum(events) FILTER (day <= shown_day), 0)::BIGINT AS events_so_far,
        product(if(day <= shown_day, 1 - events / at_risk, 1) ORDER BY day) AS free,
        sum(if(day <= shown_day AND events < at_risk, events / at_risk / (at_risk - events), 0) ORDER BY day)
            AS variance
    FROM steps, unnest(getvariable('days')) AS _(shown_day)
    GROUP BY heading, shown_day
), widths AS (
    SELECT *, CASE WHEN free > 0 AND free < 1 THEN exp(-1.959964 * sqrt(variance) / ln(free)) END AS width
    FROM estimates
)
SELECT
    heading, shown_day, at_risk, events_so_far,
    round(free, 4), round(free ^ width, 4), round(free ^ (1 / width), 4)
FROM widths
ORDER BY heading, shown_day
