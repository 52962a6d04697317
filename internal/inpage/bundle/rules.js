// Code generated from audit/rules.js by go generate. DO NOT EDIT.
//imports
//exports addRule findDefects
//additions brokenword clipped cutaway iconfont intopicture leading overlap smallfield spill stretched underbar unseenlayer viewport wrap
__sightline["rules"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var MAX_DEFECTS=200;var rules=[];function addRule(rule){rules.push(rule);rules.sort((a,b)=>a.order-b.order)}function findDefects(scene,sweeping,whole){const all=rules.filter(rule=>(sweeping||!rule.sweepOnly)&&(whole||!rule.once)).flatMap(rule=>rule.find(scene).slice(0,MAX_DEFECTS).map(defect=>({...defect,once:rule.once})));const contained=new Set(all.filter(({finding,other})=>other&&finding.kind==="overflow").map(({block})=>block));return all.filter(({finding,block})=>!(finding.pageOnly&&contained.has(block)))}__exports={addRule,findDefects};
return __exports})();
