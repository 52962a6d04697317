// Code generated from audit/rules/brokenword.js by go generate. DO NOT EDIT.
//imports geometry rules
//exports
//additions
__sightline["brokenword"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var area=__import("geometry","area");var shownLetters=__import("geometry","shownLetters");var addRule=__import("rules","addRule");var BROKEN={name:"brokenword",kind:"layout",severity:"warning",message:"a word or number in {it} is broken over two lines"};var SHORT_WORD=/^\p{Script=Latin}{4,14}$/u;var AMOUNT=/^\p{Sc}?\d[\d.,]{2,12}[%\p{Sc}]?$/u;function brokenWords({runs}){const found=[];for(const{block,text,lines}of runs){if(lines.length!==2)continue;const word=text.trim();const belongsOnOneLine=SHORT_WORD.test(word)||AMOUNT.test(word);if(!belongsOnOneLine||block.style.hyphens==="auto")continue;const[first,second]=lines;const isBelow=second.y>first.y+first.height/2;const probe=shownLetters(second,block);if(isBelow&&area(probe)>0)found.push({finding:BROKEN,block,probe})}return found}addRule({order:48,find:brokenWords});__exports={};
return __exports})();
