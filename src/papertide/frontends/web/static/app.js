// Every page works without these. They add keys, and spare the reader a reload.
import "./forms.js";
import "./keys.js";
import "./work.js";
