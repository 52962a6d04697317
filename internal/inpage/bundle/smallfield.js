// Code generated from audit/rules/smallfield.js by go generate. DO NOT EDIT.
//imports paint rules values
//exports
//additions
__sightline["smallfield"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var colourOf=__import("paint","colourOf");var addRule=__import("rules","addRule");var fieldValues=__import("values","fieldValues");var TOO_SMALL={name:"smallfield",kind:"clipped",severity:"error",message:"{it} is too small to show its text"};function isTooSmall({block,size,needed,room}){const{element,style}=block;if(colourOf(style.color).alpha===0)return false;if(element.clientHeight<size*.75)return true;if(style.textOverflow==="ellipsis")return false;if(element.matches("[type=submit],[type=button],[type=reset]"))return needed>element.clientWidth+3;return room<size*1.5&&needed>room+size}function smallFields({blocks}){const cramped=fieldValues(blocks).filter(isTooSmall);return cramped.map(({block})=>({finding:TOO_SMALL,block}))}addRule({order:21,find:smallFields});__exports={};
return __exports})();
