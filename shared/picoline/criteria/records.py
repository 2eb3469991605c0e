"""What an extraction yields: items cut from the source, and what is said about each."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field, computed_field

CriteriaType = Literal["inclusion", "exclusion"]
SourceKind = Literal["pdf", "text", "registry"]
Logic = Literal["all", "any", "except"]
Category = Literal["demographics", "medical_history", "lab_values", "medications", "procedures", "other"]
Comparator = Literal[">=", "<=", ">", "<", "==", "range"]
Relation = Literal["within", "before", "after", "at_least"]
AssertionStatus = Literal["PRESENT", "ABSENT", "HYPOTHETICAL", "HISTORICAL", "CONDITIONAL"]


class Box(BaseModel):
    """A rectangle in points from the top left of the page as displayed."""

    page: int
    x0: float
    y0: float
    x1: float
    y1: float


class NumericThreshold(BaseModel):
    """A limit as written, never flipped for an exclusion."""

    variable: str | None = None
    comparator: Comparator
    value: float
    upper_value: float | None = None
    lower_inclusive: bool | None = Field(default=None, description="Set for a range only.")
    upper_inclusive: bool | None = Field(default=None, description="Set for a range only.")
    unit: str | None = None
    quote: str = Field(description="An exact part of the criterion's text.")


class TemporalConstraint(BaseModel):
    duration: str = Field(description='Such as "6 months".')
    relation: Relation
    reference_point: str | None = None
    quote: str = Field(description="An exact part of the criterion's text.")


class Item(BaseModel):
    """A criterion as cut from its source. Only code sets these fields, never a model."""

    id: str
    parent_id: str | None = None
    label: str | None = None
    text: str
    criteria_type: CriteriaType
    page: int | None = None
    boxes: list[Box] = []
    source_section: str | None = None
    logic: Logic | None = None
    flags: list[str] = Field(default=[], description='Reasons for doubt, each "code: detail".')


class Annotation(BaseModel):
    """What an engine says about one item."""

    category: Category = "other"
    numeric_thresholds: list[NumericThreshold] = []
    temporal_constraints: list[TemporalConstraint] = []
    conditions: list[str] = []
    assertion_status: AssertionStatus = "PRESENT"
    negated: bool = False
    flags: list[str] = Field(default=[], description='Reasons for doubt, each "code: detail".')


class Criterion(Annotation, Item):
    confidence: float = Field(ge=0, le=1)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def temporal_constraint(self) -> TemporalConstraint | None:
        """The first of `temporal_constraints`."""
        return self.temporal_constraints[0] if self.temporal_constraints else None


class TokenUsage(BaseModel):
    input_tokens: int = 0
    output_tokens: int = Field(default=0, description="Thinking tokens included, as they are billed.")


class RegistryLimits(BaseModel):
    """The registry's own fields, which its criteria text often does not repeat."""

    minimum_age: str | None = Field(default=None, description='Such as "18 Years".')
    maximum_age: str | None = None
    sex: str | None = Field(default=None, description="ALL, FEMALE or MALE.")


class Batch(BaseModel):
    """One extraction of one protocol."""

    batch_id: str
    protocol_id: str
    title: str
    nct: str | None = None
    protocol_summary: str
    status: Literal["pending_review", "approved"] = "pending_review"
    extraction_model: str
    source: str = Field(description="The name of the file or record that was read.")
    source_kind: SourceKind
    created_at: datetime
    token_usage: TokenUsage = TokenUsage()
    registry_limits: RegistryLimits | None = None
    warnings: list[str] = []
    criteria: list[Criterion]
