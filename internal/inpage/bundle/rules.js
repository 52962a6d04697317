// Code generated from audit/rules.js by go generate. DO NOT EDIT.
//imports
//exports addRule findDefects
//additions brokenword clipped cutaway iconfont intopicture leading overlap smallfield spill stretched underbar unseenlayer viewport wrap
__sightline["rules"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var MAX_DEFECTS=200;var rules=[];function addRule(rule){rules.push(rule);rules.sort((a,b)=>a.order-b.order)}function crossesPanes({finding,block,other}){return Boolean(finding.overlaps)&&block.pane!==other?.pane}function defectsOf(rule,scene){let defects=rule.find(scene);if(scene.unrolled)defects=defects.filter(defect=>!crossesPanes(defect));return defects.slice(0,MAX_DEFECTS).map(defect=>({...defect,once:rule.once}))}function findDefects(scene,sweeping,whole){function applies(rule){if(rule.sweepOnly&&!sweeping)return false;if(rule.once&&!whole)return false;return!(rule.ofViewport&&scene.unrolled)}const defects=rules.filter(applies).flatMap(rule=>defectsOf(rule,scene));const outOfContainers=defects.filter(({finding,other})=>other&&finding.kind==="overflow");const reported=new Set(outOfContainers.map(({block})=>block));return defects.filter(({finding,block})=>!(finding.pageOnly&&reported.has(block)))}__exports={addRule,findDefects};
return __exports})();
