<?xml version="1.0" encoding="UTF-8"?>
<!-- These replace their namesakes in styles.xml, for a language in an East Asian script.
     Latin letters stay English, or lines would break within their words. -->
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault><w:rPr>
      <w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="{body}"/>
      <w:sz w:val="21"/><w:lang w:val="en-US" w:eastAsia="{language}"/>
    </w:rPr></w:rPrDefault>
    <w:pPrDefault><w:pPr><w:widowControl/></w:pPr></w:pPrDefault>
  </w:docDefaults>
  <w:style w:type="paragraph" w:styleId="BodyText">
    <w:name w:val="Body Text"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:spacing w:before="60" w:after="60" w:line="330" w:lineRule="atLeast"/>
      <w:ind w:firstLineChars="200" w:firstLine="420"/><w:jc w:val="both"/>
    </w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="TableText" w:customStyle="1">
    <w:name w:val="Table Text"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="0" w:after="30" w:line="260" w:lineRule="atLeast"/></w:pPr>
    <w:rPr><w:sz w:val="17"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="HeadingBase" w:customStyle="1">
    <w:name w:val="Heading Base"/><w:basedOn w:val="Normal"/>
    <w:pPr><w:keepNext/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="{heading}"/><w:b/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Heading1">
    <w:name w:val="heading 1"/><w:basedOn w:val="HeadingBase"/><w:next w:val="BodyText"/><w:qFormat/>
    <w:pPr><w:spacing w:before="280" w:after="120"/><w:outlineLvl w:val="0"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="{heading}"/><w:sz w:val="30"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Heading2">
    <w:name w:val="heading 2"/><w:basedOn w:val="HeadingBase"/><w:next w:val="BodyText"/><w:qFormat/>
    <w:pPr><w:spacing w:before="220" w:after="100"/><w:outlineLvl w:val="1"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="{heading}"/><w:sz w:val="24"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Heading3">
    <w:name w:val="heading 3"/><w:basedOn w:val="HeadingBase"/><w:next w:val="BodyText"/><w:qFormat/>
    <w:pPr><w:spacing w:before="160" w:after="80"/><w:outlineLvl w:val="2"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="{heading}"/><w:sz w:val="21"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="TOCHeading">
    <w:name w:val="TOC Heading"/><w:basedOn w:val="HeadingBase"/><w:qFormat/>
    <w:pPr><w:spacing w:before="280" w:after="120"/><w:jc w:val="center"/></w:pPr>
    <w:rPr><w:sz w:val="30"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Title">
    <w:name w:val="Title"/><w:basedOn w:val="HeadingBase"/><w:qFormat/>
    <w:pPr><w:spacing w:before="2400" w:after="2400"/><w:jc w:val="center"/></w:pPr>
    <w:rPr><w:sz w:val="72"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="CoverLabel" w:customStyle="1">
    <w:name w:val="Cover Label"/><w:basedOn w:val="Normal"/>
    <w:pPr><w:spacing w:before="200" w:after="0" w:line="480" w:lineRule="exact"/><w:jc w:val="right"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="{heading}"/><w:b/><w:sz w:val="30"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="CoverValue" w:customStyle="1">
    <w:name w:val="Cover Value"/><w:basedOn w:val="Normal"/>
    <w:pPr>
      <w:pBdr><w:bottom w:val="single" w:sz="4" w:space="1" w:color="auto"/></w:pBdr>
      <w:spacing w:before="200" w:after="0" w:line="480" w:lineRule="exact"/><w:jc w:val="center"/>
    </w:pPr>
    <w:rPr><w:sz w:val="30"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/></w:style>
  <w:style w:type="table" w:styleId="Cover" w:customStyle="1"><w:name w:val="Cover"/></w:style>
</w:styles>
