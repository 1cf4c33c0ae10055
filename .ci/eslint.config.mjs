import js from '@eslint/js';
import globals from 'globals';

const WEB = 'report-service/src/main/resources/dev/loadproof/report/web';
const OLDER_THAN_THIS_CHECK = ['api', 'app', 'chart', 'comparison', 'dom', 'new-comparison', 'overview', 'parts', 'results', 'rows', 'run', 'runs', 'table', 'words'];

export default [
  {ignores: ['**/target/', ...OLDER_THAN_THIS_CHECK.map(name => `${WEB}/${name}.js`)]},
  js.configs.recommended,
  {
    languageOptions: {globals: globals.browser},
    rules: {curly: 'error', eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error'},
  },
];
