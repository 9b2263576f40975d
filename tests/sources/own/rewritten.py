"""VitalDB's tables as a hospital might export them: other names, text ids, dates and SI units."""

import duckdb

MAPPING = """\
operations:
  file: theatre.csv
  columns: {patient_id: MRN, operation_id: Episode, operation: Eingriff, started_at: Induction, ended_at: Closure,
    admitted_at: In, discharged_at: Out, age: Years, sex: Gender, emergency: Urgency, asa: PS, department: Team,
    died: Expired, icu: ITU}
  findings: {Ht: height in m, Wt: weight in kg, HTN: hypertension, DM: diabetes, Hb: haemoglobin in g/L,
    Plt: platelets in 10^9/L, Quick: prothrombin_activity, PTT: aptt, Natrium: sodium in mmol/L,
    Kalium: potassium in mmol/L, BZ: glucose in mmol/L, Alb: albumin in g/L, GOT: ast in U/L, GPT: alt in U/L,
    Urea: urea_nitrogen in mmol/L, Krea: creatinine in umol/L, pH: ph, HCO3: gas_bicarbonate in mmol/L,
    BE: base_excess in mmol/L, PaO2: po2 in kPa, PaCO2: pco2 in kPa, SaO2: oxygen_saturation}
tests: {KREA: creatinine}
sex: {W: F}
emergency: {Notfall: yes, Geplant: no}
"""


def rewrite(vitaldb, folder):
    """A patient's cases are in one stay if its length is the same. The stays have no order, but a fatal one is last."""
    folder.mkdir()
    (folder / "source.yaml").write_text(MAPPING)
    db = duckdb.connect()
    db.execute("CREATE MACRO clock(start, s) AS CASE WHEN abs(s) < 1e9 THEN start + to_seconds(s) END")
    db.execute(
        """
        CREATE TABLE cases AS
        SELECT
            *, dense_rank() OVER (PARTITION BY subjectid ORDER BY death_inhosp, round((dis - adm) / 86400)) AS stay,
            TIMESTAMP '2016-01-01' + to_days(500 * stay::INT) + to_seconds(if(abs(adm) < 1e9, -adm, 0)) AS start
        FROM read_csv(?, types = {age: VARCHAR, sex: VARCHAR})
        """,
        [str(next(vitaldb.rglob("clinical_data.csv*")))],
    )
    db.sql("""
        SELECT
            subjectid AS MRN, 'E' || caseid AS Episode, opname AS Eingriff,
            clock(start, least(anestart, 0)) AS Induction, clock(start, opend) AS Closure,
            least(clock(start, adm), Induction)::DATE AS "In", clock(start, dis)::DATE AS "Out",
            age AS Years, if(sex = 'F', 'W', sex) AS Gender, if(emop = 1, 'Notfall', 'Geplant') AS Urgency,
            if(dx ILIKE '%cadaveric donor%', 6, nullif(asa, 6)) AS PS, department AS Team,
            death_inhosp = 1 AS Expired,
            CASE WHEN count(*) OVER (PARTITION BY subjectid) = 1 THEN icu_days > 0 END AS ITU,
            height / 100 AS Ht, weight AS Wt, preop_htn AS HTN, preop_dm AS DM, preop_hb * 10 AS Hb, preop_plt AS Plt,
            preop_pt AS Quick, preop_aptt AS PTT, preop_na AS Natrium, preop_k AS Kalium, preop_gluc / 18.016 AS BZ,
            preop_alb * 10 AS Alb, preop_ast AS GOT, preop_alt AS GPT, preop_bun * 0.357 AS Urea,
            preop_cr * 88.4 AS Krea, preop_ph AS pH, preop_hco3 AS HCO3, preop_be AS BE,
            preop_pao2::DOUBLE * 0.133322 AS PaO2, preop_paco2::DOUBLE * 0.133322 AS PaCO2, preop_sao2 AS SaO2
        FROM cases
    """).pl().write_csv(folder / "theatre.csv")
    for labs in vitaldb.rglob("lab_data.csv*"):
        db.sql(
            """
            SELECT subjectid AS patient_id, 'KREA' AS name, result * 88.4 AS value, 'µmol/l' AS unit,
                clock(start, dt) AS time
            FROM read_csv(?) JOIN cases USING (caseid) WHERE name = 'cr'
            """,
            params=[str(labs)],
        ).pl().write_csv(folder / "measurements.csv")
    return folder
