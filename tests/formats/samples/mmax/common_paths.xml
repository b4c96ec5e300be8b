<common_paths>
<basedata_path>Basedata/</basedata_path>
<markable_path>Markables/</markable_path>
<annotations>
<level name="response">$_response_level.xml</level>
<level name="coref">$_coref_level.xml</level>
</annotations>
</common_paths>
