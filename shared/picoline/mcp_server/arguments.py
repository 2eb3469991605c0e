"""Arguments that several tools take."""

from typing import Annotated

from pydantic import Field

from picoline.core.frameworks import all_frameworks

ProjectName = Annotated[str, Field(description="The project to work in, created on first use.")]
Offset = Annotated[
    int, Field(ge=0, description="Where to go on from: `paging.next_offset` of the last reply.")
]
FrameworkName = Annotated[str | None, Field(description=f"One of {', '.join(all_frameworks())}.")]
