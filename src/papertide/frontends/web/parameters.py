"""Values that several requests take."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import Field

Day = Annotated[dt.date, Field(ge=dt.date(1900, 1, 1), le=dt.date(2999, 12, 31))]
PaperId = Annotated[str, Field(max_length=500, description="The id or link of a stored paper.")]
Count = Annotated[int, Field(ge=1, le=100_000)]
Period = Literal["day", "week", "month", "year"]
