// An application's page, which components.test.ts renders on the server and brings to life in Chromium.
import { StrictMode, useEffect, useState } from 'react';
import { createUploadComponents, StowageImage } from '../../sdk/src/react.ts';

const { UploadButton, UploadDropzone, useUpload } = createUploadComponents({
  transfer: { resumableThreshold: 500_000, chunkSize: 400_000, maxRetries: 0 },
});

const POLISH = {
  chooseFiles: 'Wybierz pliki',
  image: 'obrazy',
  maxSize: 'do {size}',
  maxFiles: { one: '{count} plik', few: '{count} pliki', other: '{count} plików' },
  errors: { FORBIDDEN: 'Zaloguj się.' },
};

function OwnPicker() {
  const { upload, accept, progress } = useUpload('papers', { input: 'hook' });
  const [names, setNames] = useState('');
  const send = async (files) => setNames((await upload(files)).map(({ name }) => name).join());
  return (
    <p>
      <input
        type="file"
        multiple
        aria-label="Own picker"
        accept={accept}
        onChange={(event) => send(event.target.files)}
      />
      <output id="hook">{`${progress} ${names}`}</output>
    </p>
  );
}

function Fields() {
  const [log, setLog] = useState([]);
  const [input, setInput] = useState('first');
  const onComplete = (result) => setLog((before) => [...before, `${result.name} for ${result.input}`]);
  const onError = (error) => setLog((before) => [...before, `${error.code} ${error.result}`]);
  return (
    <>
      <form method="post" action="/sent">
        <input aria-label="Title" value={input} onChange={(event) => setInput(event.target.value)} />
        <UploadDropzone
          route="papers"
          name="papers"
          label="Papers"
          required
          folders
          camera
          {...{ input, onComplete, onError }}
        />
        <p>
          <button type="submit">Send</button> <button type="reset">Reset</button>
        </p>
      </form>
      <UploadButton route="avatar" label="Avatar" />
      <UploadButton
        route="papers"
        label="Polish"
        input="stranger"
        locale="pl"
        messages={POLISH}
        storageKey={false}
        unstyled
        classNames={{ button: 'mine' }}
      />
      <OwnPicker />
      <output id="log">{log.join('; ')}</output>
    </>
  );
}

export function Page({ picture }) {
  useEffect(() => document.body.setAttribute('data-alive', ''), []);
  return <StrictMode>{picture ? <StowageImage file={picture} alt="Harbour" /> : <Fields />}</StrictMode>;
}
