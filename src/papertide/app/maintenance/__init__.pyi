from . import backups as backups
from . import doctor as doctor
from . import health as health
from . import restoring as restoring
from . import retention as retention
from . import schedule as schedule
from . import upkeep as upkeep
