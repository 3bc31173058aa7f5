import { serve } from 'renuncio';
import { boardgame } from 'renuncio/boardgame.io';
import { Prizes } from './game.mjs';

serve({ name: 'prizes', game: boardgame(Prizes, { seats: 'table.players', fillsCtx: true }) });
