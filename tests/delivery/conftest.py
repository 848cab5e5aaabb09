from routine import chat as chat
from routine import mail as mail
from routine import mornings as mornings
from routine import online as online
from routine import open_mornings as open_mornings
