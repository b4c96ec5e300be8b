<markables xmlns="www.eml.org/NameSpaces/response">
<markable id="markable_1" span="word_1" coref_set="set_1"/>
<markable id="markable_2" span="word_10" coref_set="set_1"/>
</markables>
