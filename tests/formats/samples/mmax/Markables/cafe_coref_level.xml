<markables xmlns="www.eml.org/NameSpaces/coref">
<markable id="markable_5" span="word_10" coref_set="set_2" dir_antecedent="markable_2"/>
<markable id="markable_1" span="word_1" coref_set="set_1"/>
<markable id="markable_2" span="word_3..word_3.5" coref_set="set_2" min_ids="word_3.5"/>
<markable id="markable_3" span="word_3" coref_set="set_1"/>
<markable id="markable_4" span="word_5..word_6" coref_set="empty"/>
<markable id="markable_6" span="word_12" coref_set="set_1"/>
</markables>
