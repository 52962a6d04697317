// Code generated from audit/rules/leading.js by go generate. DO NOT EDIT.
//imports dom geometry rules scene
//exports
//additions
__sightline["leading"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var intersect=__import("dom","intersect");var letters=__import("geometry","letters");var addRule=__import("rules","addRule");var area=__import("scene","area");var CRAMPED={name:"leading",kind:"overlap",severity:"error",message:"the lines of {it} are printed over each other"};var CAPITALS=.72;function crampedLines({runs}){return runs.flatMap(({block,lines})=>{if(lines.length<2)return[];const least=Number.parseFloat(block.style.fontSize)*CAPITALS;if(!(Number.parseFloat(block.style.lineHeight)<least)||block.style.textOverflow==="ellipsis")return[];const hit=lines.find((line,i)=>i>0&&Math.abs(line.y-lines[i-1].y)<least&&intersect(line,lines[i-1]).width>least);const probe=hit&&intersect(letters(hit),block.inner);return probe&&area(probe)>0?[{finding:CRAMPED,block,probe}]:[]})}addRule({order:42,find:crampedLines});__exports={};
return __exports})();
