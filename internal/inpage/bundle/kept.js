// Code generated from dom/kept.js by go generate. DO NOT EDIT.
//imports watch
//exports labelled labelsOf perRevision styleAfter styleBefore styleOf
//additions
__sightline["kept"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var activity=__import("watch","activity");var revision=__import("watch","revision");function liveStyles(pseudo){const key=Symbol();return(element=>{element[key]??=getComputedStyle(element,pseudo);return element[key]})}var styleOf=liveStyles();var styleBefore=liveStyles("::before");var styleAfter=liveStyles("::after");function perRevision(compute){let kept;return()=>{revision();if(kept?.structure!==activity.structure)kept={structure:activity.structure,result:compute()};return kept.result}}var labelsByControl=perRevision(()=>Map.groupBy(document.getElementsByTagName("label"),label=>label.control));function labelled(){return labelsByControl().keys()}function labelsOf(element){if(!("labels"in element))return[];const control=element;return control.getRootNode()===document?labelsByControl().get(control)??[]:[...control.labels??[]]}__exports={labelled,labelsOf,perRevision,styleAfter,styleBefore,styleOf};
return __exports})();
