// Code generated from audit/rules/wrap.js by go generate. DO NOT EDIT.
//imports geometry rules
//exports
//additions
__sightline["wrap"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var area=__import("geometry","area");var bottom=__import("geometry","bottom");var isOutOfFlow=__import("geometry","isOutOfFlow");var addRule=__import("rules","addRule");var WRAPS={name:"wraps",kind:"layout",severity:"warning",message:"{it} wraps alone onto a new row of {other}"};function standsInLine({style}){return style.display.startsWith("inline-")||style.float!=="none"}function defectOf(row){const items=row.children.filter(child=>area(child.box)>0&&!isOutOfFlow(child));if(items.length<3)return void 0;if(!row.style.display.includes("flex")&&!items.every(standsInLine))return void 0;const first=items[0];const last=items[items.length-1];if(last.element.localName!==first.element.localName||last.box.width>row.box.width*.6)return void 0;const endOfFirstRow=bottom(first.box)-1;const othersFit=items.slice(1,-1).every(({box})=>box.y<endOfFirstRow&&box.x!==first.box.x);return othersFit&&last.box.y>=endOfFirstRow?{finding:WRAPS,block:last,other:row}:void 0}addRule({order:50,sweepOnly:true,find:({blocks})=>blocks.flatMap(block=>defectOf(block)??[])});__exports={};
return __exports})();
