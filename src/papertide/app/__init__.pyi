from . import clock as clock
from . import delivery as delivery
from . import home as home
from . import library as library
from . import maintenance as maintenance
from . import pilot as pilot
from . import pipeline as pipeline
from . import reading_list as reading_list
