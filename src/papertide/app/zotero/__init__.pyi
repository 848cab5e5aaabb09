from . import account as account
from . import attachments as attachments
from . import checks as checks
from . import session as session
from . import syncing as syncing
