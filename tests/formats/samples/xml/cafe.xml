<?xml version="1.0" encoding="UTF-8"?>
<article lng="en" id="cafe">
  <sentence>
    <sn func="suj" entity="entity1">
      <n wd="Zoë" pos="np"/>
    </sn>
    <grup.verb>
      <v wd="fed" lem="feed"/>
    </grup.verb>
    <sn func="cd" entity="entity2">
      <d wd="her" entity="entity1" coreftype="ident" identdegree="3"/>
      <n wd="cat"/>
    </sn>
    <sp>
      <s wd="at"/>
      <sn>
        <d wd="the"/>
        <n wd="café"/>
      </sn>
    </sp>
    <f wd="."/>
  </sentence>
  <sentence>
    <sn func="suj" entity="entity2" coreftype="ident" identdegree="2" nearidentfeature="role">
      <p wd="It"/>
    </sn>
    <v wd="thanked"/>
    <sn func="cd" entity="entity1" coreftype="ident" identdegree="3">
      <p wd="her"/>
    </sn>
    <f wd="."/>
  </sentence>
</article>
