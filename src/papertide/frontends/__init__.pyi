from . import demo as demo
from . import views as views
