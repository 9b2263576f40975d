"""Who, when and what happened: eligibility, prediction time, labels, splits and attrition."""
