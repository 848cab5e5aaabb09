from . import catalogue as catalogue
from . import importing as importing
from . import table_files as table_files
