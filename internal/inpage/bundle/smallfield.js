// Code generated from audit/rules/smallfield.js by go generate. DO NOT EDIT.
//imports rules scene values
//exports
//additions
__sightline["smallfield"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var addRule=__import("rules","addRule");var colourOf=__import("scene","colourOf");var fieldValues=__import("values","fieldValues");var TOO_SMALL={name:"smallfield",kind:"clipped",severity:"error",message:"{it} is too small to show its text"};function smallFields({blocks}){return fieldValues(blocks).filter(({block:{element,style},size,needed,room})=>{if(colourOf(style.color)[3]===0)return false;if(element.clientHeight<size*.75)return true;if(style.textOverflow==="ellipsis")return false;if(element.matches("[type=submit],[type=button],[type=reset]"))return needed>element.clientWidth+3;return room<size*1.5&&needed>room+size}).map(({block})=>({finding:TOO_SMALL,block}))}addRule({order:21,find:smallFields});__exports={};
return __exports})();
