<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="greenflag">
{%- for row in rows %}
  <testsuite name="{{ row.project }}" tests="{{ row.cells|length }}" failures="{{ row.cells|selectattr('word', 'eq', 'fail')|list|length }}" errors="{{ row.cells|selectattr('word', 'eq', 'not marked')|list|length }}">
  {%- for cell in row.cells %}
    <testcase classname="{{ row.project }}" name="{{ cell.test }}">
    {%- if cell.lines %}{% set tag = "failure" if cell.word == "fail" else "error" %}
      <{{ tag }} message="{{ cell.lines[0] }}">{{ cell.lines|join("\n") }}</{{ tag }}>
    {% endif -%}
    </testcase>
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>
