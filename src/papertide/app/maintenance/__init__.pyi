from . import doctor as doctor
from . import schedule as schedule
from . import upkeep as upkeep
