// Code generated from audit/backdrops.js by go generate. DO NOT EDIT.
//imports geometry paint
//exports backdropsOf
//additions
__sightline["backdrops"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var indexByPlace=__import("geometry","indexByPlace");var shownLetters=__import("geometry","shownLetters");var colourOf=__import("paint","colourOf");var FAINT=.3;var known=new WeakMap;var sizeOf=run=>Number.parseFloat(run.block.style.fontSize);function isFaint({block:{style}}){return colourOf(style.color).alpha*Number(style.opacity)<=FAINT}function findBackdrops({runs}){const faint=new Set(runs.filter(isFaint));if(faint.size===0)return faint;const legible=runs.filter(run=>!faint.has(run));const linesAt=indexByPlace(legible.flatMap(run=>run.lines.map(box=>({run,box}))));function hasSmallerTextOnIt(run){const over=run.lines.flatMap(line=>linesAt(shownLetters(line,run.block)));return over.some(line=>sizeOf(line.run)*1.5<=sizeOf(run))}return new Set([...faint].filter(hasSmallerTextOnIt))}function backdropsOf(scene){const backdrops=known.get(scene)??findBackdrops(scene);known.set(scene,backdrops);return backdrops}__exports={backdropsOf};
return __exports})();
