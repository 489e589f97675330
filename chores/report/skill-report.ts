// ---
// name: Skill report
// about: Has the assistant use one of its skills, and tells you what it finds if that matters. It needs a model.
// verb: report
// os: linux, mac
// safety: green
// touches: nothing
// needs: none
// trigger: cron:"0 8 * * *"
// allow: network
// params: skill= request="Say what is new, and whether anything needs me." area=general
// labels: skill="Skill" request="What to find out" area="Area"
// timeout: 20m
// default: off
// author: core
// ---
import { flow } from 'aromba/flow';

export default flow((f) => {
  const { skill, request, area } = f.params;
  if (!skill || !f.hasModel) {
    const lack = skill ? 'No model is set up.' : 'No skill is chosen.';
    f.task('check', ({ result }) => result('skip', lack));
    return;
  }
  const instruction = `Read the skill "${skill}" and use it. ${request}
Answer with your finding in at most three short sentences. If the skill did not work, say that first.`;
  const finding = f.prompt('finding', instruction, { area: area || 'general', tools: ['use_skill', 'shell'] });
  f.task('receipt', ({ output, receipt }) => receipt(output(finding)), { after: [finding] });
  f.notify('tell', { title: `The skill ${skill}`, body: finding }, { weigh: true });
});
