"""What a reviewer may ask for."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from picoline.core.messages import _
from picoline.criteria.records import (
    AssertionStatus,
    Category,
    CriteriaType,
    Limit,
    Logic,
    NumericThreshold,
    TemporalConstraint,
)

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]
Note = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20)]


class Write(BaseModel):
    # A misspelt field would otherwise look like a saved edit.
    model_config = ConfigDict(extra="forbid")

    revision: int = Field(ge=0, strict=True, description="The revision that the reviewer saw.")
    note: Note | None = None


class Approval(Write):
    approve_rest: bool = Field(default=False, description="Also approve every undecided criterion.")


class LimitChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    was: Limit | None = Field(default=None, description="As the criterion has it now. Null adds one.")
    now: Limit | None = Field(default=None, description="Null drops it.")


class Edit(Write):
    """A field left out is kept. New text is annotated anew, and keeps a reviewer's limits and windows."""

    text: Text | None = None
    criteria_type: CriteriaType | None = None
    logic: Logic | None = Field(default=None, description="An explicit null clears it.")
    category: Category | None = None
    numeric_thresholds: list[NumericThreshold] | None = Field(default=None, max_length=100)
    temporal_constraints: list[TemporalConstraint] | None = Field(default=None, max_length=100)
    conditions: list[Text] | None = Field(default=None, max_length=100)
    assertion_status: AssertionStatus | None = None
    negated: bool | None = None
    limit_changes: list[LimitChange] | None = Field(
        default=None, max_length=200, description="Changes single limits and windows, and leaves the others."
    )
    reading_wrong: bool | None = Field(default=None, description="While true, its logic decides nothing.")

    def given(self) -> dict[str, object]:
        names = self.model_fields_set & (Edit.model_fields.keys() - Write.model_fields.keys())
        return {name: value for name, value in self if name in names if value is not None or name == "logic"}


class Addition(Edit):
    """A missed criterion. `revision` is that of the parent or sibling which it names."""

    text: Text
    parent_id: str | None = Field(default=None, description="It becomes this criterion's last sub-item.")
    after_id: str | None = Field(default=None, description="It becomes this criterion's next sibling.")
    label: Label | None = None
    page: int | None = Field(default=None, ge=1, le=3_000)

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if (self.parent_id is None) == (self.after_id is None):
            raise ValueError(_("Give either parent_id or after_id."))
        return self

    @property
    def anchor_id(self) -> str:
        return self.parent_id or self.after_id or ""
