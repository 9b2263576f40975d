"""VitalDB's table of cases. The open copy has no laboratory results, so kidney injury is not traced."""

from datetime import datetime

from tests.cohorts.traces.records import DAY, ORIGIN, SECOND, Found, Stay, read


class VitalDb:
    def __init__(self, folder):
        patients = read(folder / "clinical_data.csv", "subjectid").values()
        self.cases = {int(row["caseid"]): Case(row, repeat=len(rows) > 1) for rows in patients for row in rows}

    def stay(self, encounter):
        return self.cases[encounter]


class Case(Stay):
    """Times count from the start of the recording. Admission and discharge are midnights, which gives the calendar."""

    def __init__(self, row, repeat):
        self.row, self.repeat, self.left_alive = row, repeat, row["death_inhosp"] == "0"
        self.operated = ORIGIN + min(0, float(row["anestart"])) * SECOND
        self.preoperative_until = ORIGIN + float(row["opend"]) * SECOND
        self.gap = self.operated, self.preoperative_until
        self.admitted, self.discharged = ORIGIN, datetime.max
        if float(row["adm"]) > -1e9:
            self.admitted = ORIGIN + float(row["adm"]) * SECOND
            self.discharged = ORIGIN + float(row["dis"]) * SECOND + DAY - SECOND

    def days_from(self, start):
        return (self.discharged - self.admitted).days - (max(start, ORIGIN) - self.admitted).days

    def find(self, outcome, window):
        if outcome == "mortality":
            return Found(untimed=not self.left_alive)
        return Found(untimed=self.row["icu_days"] != "0", seen=not self.repeat)
