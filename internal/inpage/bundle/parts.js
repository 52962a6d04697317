// Code generated from snapshot/parts.js by go generate. DO NOT EDIT.
//imports kept restyled stale watch
//exports beginKeeping endKeeping keep partOf
//additions
__sightline["parts"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var labelled=__import("kept","labelled");var perRevision=__import("kept","perRevision");var touchRestyled=__import("restyled","touchRestyled");var moment=__import("stale","moment");var touch=__import("stale","touch");var revision=__import("watch","revision");var FEWEST_ELEMENTS=200;var WALKS_OF_REST=10;var PART=Symbol();var elementCount=perRevision(()=>document.getElementsByTagName("*").length);var rest={walks:0,elements:0};var cost=0;function beginKeeping(){if(document.readyState==="loading"||elementCount()<FEWEST_ELEMENTS)return 0;rest.walks--;if(rest.walks>=0&&elementCount()<2*rest.elements)return 0;cost=touchRestyled(elementCount());if(cost===Infinity){endKeeping(0);return 0}revision();for(const control of labelled())if(control)touch(control,false);return moment()}function endKeeping(covered){rest={walks:covered<cost?WALKS_OF_REST:0,elements:elementCount()}}function keep(element,part){element[PART]=part}function partOf(element){return element[PART]}__exports={beginKeeping,endKeeping,keep,partOf};
return __exports})();
