// The playground. Preact writes every value as text, so nothing that a visitor or a pack supplies becomes markup.
import { render, type VNode } from 'preact';
import { asked, watchRequest } from './checks.ts';
import { restoreDevice } from './device.ts';
import { stopJobOnSwitch } from './file-job.ts';
import { connect } from './server.ts';
import { Code } from './views/code.tsx';
import { FilePanel } from './views/file.tsx';
import { DeviceSwitch, ServerTrouble } from './views/place.tsx';
import { Texts } from './views/texts.tsx';
import { Verdicts } from './views/verdicts.tsx';

function Terms(): VNode | null {
  const ids = asked.value.filter(({ terms }) => !terms.commercial).map(({ id }) => id);
  if (ids.length === 0) return null;
  return (
    <p class="quiet terms">
      For research and evaluation: {ids.join(' and ')} learned from data that does not all allow commercial use.
    </p>
  );
}

function Page(): VNode {
  return (
    <>
      <div class="intro">
        <h1>Do these two texts mean the same?</h1>
        <DeviceSwitch />
      </div>
      <ServerTrouble />
      <Texts />
      <Verdicts />
      <Code />
      <FilePanel />
      <Terms />
    </>
  );
}

restoreDevice();
watchRequest();
stopJobOnSwitch();
connect();
render(<Page />, document.getElementById('app') as HTMLElement);
