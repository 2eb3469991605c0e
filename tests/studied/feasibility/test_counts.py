from collections import Counter
from dataclasses import replace

import pytest

from picoline.studied.evaluator.rules import Rules
from picoline.studied.feasibility.counts import count_patients
from picoline.studied.feasibility.findings import Findings
from picoline.studied.feasibility.patients import Patients
from picoline.studied.feasibility.table import read_table
from picoline.studied.patient.check import check_patient
from picoline.studied.patient.records import Patient
from tests.doubles.cohorts import EXCLUSIONS, INCLUSIONS, as_csv, made_up_patients, trial_of

COHORTS = ["Cohort A: eGFR ≥ 60 mL/min/1.73 m2", "Cohort B: HbA1c ≥ 8%", "Age 40 years or older"]
ALTERNATIVES = ["BMI ≥ 30 kg/m2, or", "HbA1c ≥ 8%", "Age 40 years or older"]
TRIALS = [
    (INCLUSIONS, EXCLUSIONS),
    (["Age > 30 years", "Hypertension", "Haemoglobin ≥ 7 mmol/L"], ["ALT ≥ 2 × ULN", "History of stroke"]),
    (COHORTS, ["Gout"]),
    (ALTERNATIVES, ["Men with LVEF < 50%"]),
]


def costs(result):
    return [(each.rules_out, each.only_reason, each.remaining) for each in result.trials[0].criteria]


@pytest.mark.parametrize("seed", range(len(TRIALS)))
def test_each_row_fares_as_that_patient_would_alone(clinical, seed):
    trial, patients = trial_of(*TRIALS[seed]), list(made_up_patients(60, seed))
    alone = [check_patient(Patient(**facts), [trial], clinical).trials[0] for facts in patients]
    table, rules = read_table(as_csv(patients)), Rules(trial, clinical)
    admitted = rules.admits(Patients(Findings(table), [rules], clinical))
    outcomes = [
        "eligible" if admitted.yes >> row & 1 else "ineligible" if admitted.no >> row & 1 else "unknown"
        for row in range(len(patients))
    ]
    assert outcomes == [check.outcome for check in alone]
    assert len(set(outcomes)) > 1

    (counted,) = count_patients(table, [trial], clinical).trials
    assert Counter(outcomes) == Counter(counted.model_dump(include={"eligible", "ineligible", "unknown"}))
    barring = Counter(row.criterion_id for check in alone for row in check.criteria if row.rules_out)
    assert barring == Counter({each.criterion_id: each.rules_out for each in counted.criteria})
    assert counted.criteria[-1].remaining == counted.eligible + counted.unknown


def test_the_only_reason_is_what_deleting_the_criterion_gains(clinical):
    trial, table = trial_of(), read_table(as_csv(made_up_patients(300)))
    (counted,) = count_patients(table, [trial], clinical).trials
    others = [
        [c for c in trial.batch.criteria if c.id != left.criterion_id] for left in counted.criteria[:14]
    ]
    without = [replace(trial, batch=trial.batch.model_copy(update={"criteria": each})) for each in others]
    gains = [counted.ineligible - t.ineligible for t in count_patients(table, without, clinical).trials]
    assert gains == [each.only_reason for each in counted.criteria[:14]]
    assert sum(map(bool, gains)) > 5


def test_a_criterion_of_one_cohort_costs_only_those_with_no_other_way_in(count):
    result = count("age,eGFR,HbA1c (%)\n50,70,7\n50,50,9\n50,50,7\n30,50,7\n30,70,7\n", COHORTS)
    assert costs(result) == [(2, 1, 5), (3, 1, 3), (2, 1, 2)]


def test_an_alternative_is_never_the_only_reason(count):
    result = count("age,BMI,HbA1c (%)\n50,35,7\n50,25,9\n50,25,7\n30,35,7\n50,25,\n", ALTERNATIVES)
    assert costs(result) == [(1, 0, 4), (1, 0, 4), (1, 1, 3)]
    assert [each.undecided for each in result.trials[0].criteria] == [1, 1, 0]
