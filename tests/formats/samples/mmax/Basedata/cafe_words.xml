<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE words SYSTEM "words.dtd">
<words>
<word id="word_1">Zoë</word>
<word id="word_2">fed</word>
<word id="word_3">her</word>
<word id="word_3.5">cat</word>
<word id="word_4">at</word>
<word id="word_5">the</word>
<word id="word_6">café</word>
<word id="word_7">.</word>
<word id="word_10">It</word>
<word id="word_11">thanked</word>
<word id="word_12">her</word>
<word id="word_13">.</word>
</words>
