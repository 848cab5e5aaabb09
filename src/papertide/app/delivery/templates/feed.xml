<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ id }}</id>
  <title>Papertide</title>
  <link href="{{ app }}"/>
  <updated>{{ updated.isoformat(timespec="seconds") }}</updated>
  <author><name>Papertide</name></author>
  {{ generator | safe }}
{% for id, time, message in entries %}
  <entry>
    <id>{{ id }}</id>
    <title>{{ message.subject }}</title>
    <link href="{{ app }}"/>
    <updated>{{ time.isoformat(timespec="seconds") }}</updated>
    <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
    {% for block in message.blocks %}
      {% if block.kind == "paper" %}
      <p><strong><a{% if block.link %} href="{{ block.link }}"{% endif %}>{{ block.title }}</a></strong><br/>
        <em>{{ block.details }}</em><br/>
        {% if block.finding %}{{ block.finding }}<br/>{% endif %}
        {{ block.why }}{% if block.reviews %}<br/>{{ block.reviews }}{% endif %}{% if block.answer %} <a href="{{ block.answer }}">{{ ANSWER }}</a>{% endif %}</p>
      {% if block.opening %}<p>{{ block.opening }}</p>{% endif %}
      {% elif block.kind == "heading" %}
      <h2>{{ block.text }}</h2>
      {% else %}
      <p>{{ block.text }}</p>
      {% endif %}
    {% endfor %}
    </div></content>
  </entry>
{% endfor %}
</feed>
