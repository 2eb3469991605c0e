"""What a model says about items, valid in form but not yet checked against their text."""

from typing import Annotated, Any

from pydantic import BaseModel, ValidationError, ValidatorFunctionWrapHandler, WrapValidator
from pydantic.json_schema import SkipJsonSchema

from picoline.criteria.records import AssertionStatus, Category, NumericThreshold, TemporalConstraint


class Claim(BaseModel):
    id: str
    category: Category
    assertion_status: AssertionStatus
    negated: bool
    conditions: list[str]
    numeric_thresholds: list[NumericThreshold]
    temporal_constraints: list[TemporalConstraint]


def _unanswered_if_invalid(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """One bad entry is asked for again, and does not cost its neighbours their answers."""
    try:
        return validate(value)
    except ValidationError:
        return None


class Claims(BaseModel):
    items: list[Annotated[Claim | SkipJsonSchema[None], WrapValidator(_unanswered_if_invalid)]]
