// Code generated from audit/rules/brokenword.js by go generate. DO NOT EDIT.
//imports dom geometry rules scene
//exports
//additions
__sightline["brokenword"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var intersect=__import("dom","intersect");var letters=__import("geometry","letters");var addRule=__import("rules","addRule");var area=__import("scene","area");var BROKEN={name:"brokenword",kind:"layout",severity:"warning",message:"a word or number in {it} is broken over two lines"};var SHORT=/^(\p{Script=Latin}{4,14}|\p{Sc}?\d[\d.,]{2,12}[%\p{Sc}]?)$/u;function brokenWords({runs}){return runs.flatMap(({block,text,lines})=>{if(lines.length!==2||!SHORT.test(text.trim())||block.style.hyphens==="auto")return[];const[first,rest]=lines;const probe=intersect(letters(rest),block.inner);return rest.y>first.y+first.height/2&&area(probe)>0?[{finding:BROKEN,block,probe}]:[]})}addRule({order:48,find:brokenWords});__exports={};
return __exports})();
