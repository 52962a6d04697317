// Code generated from audit/rules/leading.js by go generate. DO NOT EDIT.
//imports dom geometry rules
//exports
//additions
__sightline["leading"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var intersect=__import("dom","intersect");var area=__import("geometry","area");var shownLetters=__import("geometry","shownLetters");var addRule=__import("rules","addRule");var CRAMPED={name:"leading",kind:"overlap",severity:"error",message:"the lines of {it} are printed over each other"};var CAPITALS=.72;function defectOf({block,lines}){if(lines.length<2)return void 0;const{style}=block;const capitalHeight=Number.parseFloat(style.fontSize)*CAPITALS;const isTight=Number.parseFloat(style.lineHeight)<capitalHeight;if(!isTight||style.textOverflow==="ellipsis")return void 0;const overprinted=lines.find((line,index)=>{const above=lines[index-1];return above&&Math.abs(line.y-above.y)<capitalHeight&&intersect(line,above).width>capitalHeight});if(!overprinted)return void 0;const probe=shownLetters(overprinted,block);return area(probe)>0?{finding:CRAMPED,block,probe}:void 0}addRule({order:42,find:({runs})=>runs.flatMap(run=>defectOf(run)??[])});__exports={};
return __exports})();
