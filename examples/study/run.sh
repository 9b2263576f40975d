# Usage: bash examples/study/run.sh VITALDB_FOLDER
set -eu
study=$(cd "$(dirname "$0")" && pwd)

periop benchmark older_patients --cohorts "$study" --vitaldb "$1" \
    --models "xgboost,$study/my_models.py:ridge,$study/my_models.py:network"
periop table older_patients --label icu_stay --against xgboost --file scores.tex

mkdir -p clinic
periop export-model older_patients "$study/my_models.py:ridge" clinic/ridge.periop
cd clinic  # no release is here
periop predict ridge.periop "$study/new_patient" --features "$study/nutrition.sql" --to risks.csv
