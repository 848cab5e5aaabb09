from . import home as home
from . import library as library
from . import pilot as pilot
from . import reading_list as reading_list
