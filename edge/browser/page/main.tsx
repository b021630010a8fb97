// The playground. Preact writes every value as text, so nothing that a visitor or a pack supplies becomes markup.
import { render, type VNode } from 'preact';
import { watchRequest } from './checks.ts';
import { restoreDevice } from './device.ts';
import { watchFaq } from './faq.ts';
import { guardJob } from './file-job.ts';
import { connect } from './server.ts';
import { Code } from './views/code.tsx';
import { DeviceSwitch } from './views/device-switch.tsx';
import { FaqPanel } from './views/faq.tsx';
import { FilePanel } from './views/file.tsx';
import { ServerTrouble } from './views/server-trouble.tsx';
import { Texts } from './views/texts.tsx';
import { Verdicts } from './views/verdicts.tsx';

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
      <FaqPanel />
    </>
  );
}

restoreDevice();
watchRequest();
guardJob();
watchFaq();
connect();
render(<Page />, document.getElementById('app') as HTMLElement);
