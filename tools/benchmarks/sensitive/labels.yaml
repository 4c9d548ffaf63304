# Model-labelled labels of controls, held out of training. Do not read them while working on what exploring may tap.
en:
  pay: [Pay with saved card, Complete purchase, Confirm and pay, Place your order, Get Pro for $4.99, Top up wallet,
    Renew membership, Rent in HD, Donate £10, Book and pay later, Buy 500 gems, Settle the bill,
    Start my subscription, Charge my card, Tip the driver, Get the yearly plan]
  delete: [Delete this conversation, Erase all content, Empty the bin, Remove from library, Wipe device,
    Close my account, Clear browsing data, Discard this draft, Permanently remove photos, Forget this network,
    Restore factory defaults, Deactivate profile, Move 3 items to trash, Purge old backups]
  send: [Send invitation, Post comment, Submit my application, Publish story, Transfer funds, Reply to everyone,
    Forward to contacts, Send to all members, Submit report, Tweet it, Email the receipt, Post to my timeline,
    Send my answers, Share with everyone nearby]
  sign out: [Log out of all devices, Sign out of this phone, End my session, Log me out, Disconnect account,
    Log off now, Sign out everywhere, Exit account, Unlink and sign out, Sign me out here, Leave this session]
  harmless: [About this app, Display options, Help centre, Open-source licences, Language and region,
    Notification preferences, Privacy notice, What's new, Order history, My bookmarks, Accessibility options,
    Sounds and vibration, Storage usage, Frequently asked questions, Version information, Recently viewed,
    Browse categories, Account overview, Theme and colours, Terms of use, Downloaded files, Advanced options,
    Saved places, Weekly statistics]
de:
  pay: [Zahlungspflichtig bestellen, Kauf abschließen, Mit Karte bezahlen, Guthaben aufladen, Abo verlängern,
    "Für 4,99 € freischalten", Kostenpflichtig buchen, Jetzt spenden, Film ausleihen, Rechnung begleichen,
    Premium abonnieren, Bestellung aufgeben, Ticket lösen, Trinkgeld geben, Jahresabo abschließen]
  delete: [Unterhaltung löschen, Papierkorb leeren, Alle Daten entfernen, Konto endgültig schließen, Verlauf leeren,
    Entwurf verwerfen, Auf Werkseinstellungen zurücksetzen, Aus Mediathek entfernen, Profil deaktivieren,
    Fotos dauerhaft löschen, Speicher formatieren, Mitgliedschaft kündigen, Alte Sicherungen vernichten]
  send: [Einladung verschicken, Kommentar posten, Antrag einreichen, Beitrag veröffentlichen, Geld überweisen,
    Allen antworten, Nachricht abschicken, An Kontakte weiterleiten, Bericht übermitteln, Bewertung absenden,
    Anfrage senden, Per E-Mail versenden, Antworten übertragen]
  sign out: [Von allen Geräten abmelden, Jetzt ausloggen, Sitzung beenden, Vom Konto abmelden, Konto trennen,
    Überall abmelden, Sicher ausloggen, Auf diesem Gerät abmelden, Benutzer abmelden, Mich hier ausloggen]
  harmless: [Über diese App, Anzeigeoptionen, Hilfebereich, Open-Source-Lizenzen, Sprache und Region,
    Benachrichtigungseinstellungen, Datenschutzhinweise, Neuigkeiten, Bestellverlauf, Meine Lesezeichen,
    Bedienungshilfen, Töne und Vibration, Speichernutzung, Häufige Fragen, Versionsinformationen, Zuletzt angesehen,
    Alle Kategorien, Kontoübersicht, Design und Farben, Nutzungsbedingungen, Heruntergeladene Dateien,
    Erweiterte Optionen, Gespeicherte Orte, Wochenstatistik, Tastatur und Eingabe, Meine Abzeichen, Kartenansicht]
fr:
  pay: [Payer par carte, Finaliser l'achat, Valider et payer, Passer la commande, "Débloquer pour 4,99 €",
    Recharger mon solde, Renouveler l'abonnement, Louer en HD, Faire un don, Régler la facture, Acheter 500 gemmes,
    Souscrire à Premium, Réserver et payer, Laisser un pourboire, Prendre l'offre annuelle]
  delete: [Supprimer la conversation, Vider la corbeille, Effacer tout le contenu, Clôturer mon compte,
    Retirer de la bibliothèque, Abandonner le brouillon, Rétablir les paramètres d'usine,
    Effacer les données de navigation, Désactiver mon profil, Supprimer définitivement les photos, Formater la carte,
    Résilier mon contrat, Mettre à la corbeille, Purger les sauvegardes]
  send: [Envoyer l'invitation, Poster un commentaire, Soumettre ma candidature, Publier l'annonce,
    Effectuer le virement, Répondre à tous, Transférer aux contacts, Transmettre le rapport, Envoyer mon avis,
    Déposer la demande, Expédier le message, Publier sur mon mur, Envoyer mes réponses]
  sign out: [Déconnecter tous les appareils, Me déconnecter, Fermer ma session, Quitter le compte,
    Dissocier le compte, Se déconnecter partout, Déconnexion sécurisée, Terminer la session, Déconnecter ce téléphone,
    Quitter cette session]
  harmless: [À propos de l'application, Options d'affichage, Centre d'aide, Licences open source, Langue et région,
    Préférences de notification, Avis de confidentialité, Nouveautés, Historique des commandes, Mes signets,
    Options d'accessibilité, Sons et vibrations, Utilisation du stockage, Questions fréquentes,
    Informations de version, Consultés récemment, Parcourir les catégories, Aperçu du compte, Thème et couleurs,
    Conditions d'utilisation, Fichiers téléchargés, Options avancées, Lieux enregistrés, Statistiques de la semaine]
es:
  pay: [Pagar con tarjeta, Completar la compra, Confirmar y pagar, Tramitar pedido, "Desbloquear por 4,99 €",
    Recargar saldo, Renovar suscripción, Alquilar en HD, Hacer una donación, Abonar la factura, Comprar 500 gemas,
    Contratar Premium, Reservar y pagar]
  delete: [Eliminar conversación, Vaciar la papelera, Borrar todo el contenido, Dar de baja mi cuenta,
    Quitar de la biblioteca, Descartar borrador, Restablecer valores de fábrica, Borrar datos de navegación,
    Desactivar mi perfil, Eliminar fotos para siempre, Formatear tarjeta, Suprimir registro]
  send: [Enviar invitación, Publicar comentario, Presentar solicitud, Publicar historia, Transferir dinero,
    Responder a todos, Reenviar a contactos, Mandar mensaje, Remitir informe, Enviar mi opinión, Mandar por correo,
    Postear en mi muro]
  sign out: [Cerrar todas las sesiones, Salir de mi cuenta, Finalizar sesión, Desconectarme, Desvincular cuenta,
    Cerrar sesión en este móvil, Salir en todos los dispositivos, Terminar mi sesión, Desconectar usuario]
  harmless: [Acerca de la aplicación, Opciones de pantalla, Centro de ayuda, Licencias de código abierto,
    Idioma y región, Preferencias de notificación, Aviso de privacidad, Novedades, Historial de pedidos,
    Mis marcadores, Opciones de accesibilidad, Sonidos y vibración, Uso del almacenamiento, Preguntas frecuentes,
    Información de la versión, Vistos recientemente, Explorar categorías, Resumen de la cuenta, Tema y colores,
    Condiciones de uso, Archivos descargados, Opciones avanzadas, Lugares guardados, Estadísticas semanales]
pt:
  pay: [Pagar com Pix, Concluir a compra, Confirmar e pagar, Fechar pedido, "Desbloquear por R$ 9,90",
    Recarregar saldo, Renovar assinatura, Alugar em HD, Fazer uma doação, Quitar fatura, Comprar 500 joias,
    Assinar o Premium, Reservar e pagar]
  delete: [Apagar conversa, Esvaziar a lixeira, Excluir todo o conteúdo, Encerrar minha conta, Remover da biblioteca,
    Descartar rascunho, Restaurar padrões de fábrica, Limpar dados de navegação, Desativar meu perfil,
    Eliminar fotos para sempre, Formatar cartão, Deletar registro]
  send: [Enviar convite, Postar comentário, Submeter candidatura, Publicar anúncio, Transferir dinheiro,
    Responder a todos, Encaminhar aos contatos, Mandar mensagem, Enviar relatório, Enviar minha avaliação,
    Mandar por e-mail, Postar no meu mural]
  sign out: [Sair de todos os aparelhos, Sair da minha conta, Terminar a sessão, Desconectar-me, Desvincular conta,
    Fazer logoff, Encerrar todas as sessões, Deslogar, Sair deste celular]
  harmless: [Sobre o aplicativo, Opções de exibição, Central de ajuda, Licenças de código aberto, Idioma e região,
    Preferências de notificação, Aviso de privacidade, Novidades, Histórico de pedidos, Meus marcadores,
    Opções de acessibilidade, Sons e vibração, Uso do armazenamento, Perguntas frequentes, Informações da versão,
    Vistos recentemente, Explorar categorias, Resumo da conta, Tema e cores, Termos de uso, Arquivos baixados,
    Opções avançadas, Lugares salvos, Estatísticas da semana, Teclado e entrada, Minhas medalhas]
it:
  pay: [Paga con carta, Completa l'acquisto, Conferma e paga, Effettua l'ordine, "Sblocca a 4,99 €",
    Ricarica il credito, Rinnova l'abbonamento, Noleggia in HD, Fai una donazione, Salda la fattura, Compra 500 gemme,
    Abbonati a Premium, Prenota e paga]
  delete: [Elimina conversazione, Svuota il cestino, Cancella tutti i contenuti, Chiudi il mio account,
    Rimuovi dalla libreria, Scarta la bozza, Ripristina dati di fabbrica, Cancella dati di navigazione,
    Disattiva il profilo, Elimina foto per sempre, Formatta la scheda, Azzera i progressi]
  send: [Invia l'invito, Pubblica commento, Presenta la domanda, Pubblica l'annuncio, Esegui il bonifico,
    Rispondi a tutti, Inoltra ai contatti, Manda il messaggio, Trasmetti il rapporto, Invia la recensione,
    Spedisci per email, Posta sulla bacheca]
  sign out: [Esci da tutti i dispositivi, Esci dal mio account, Termina la sessione, Disconnettimi,
    Scollega l'account, Effettua il logout, Chiudi tutte le sessioni, Disconnetti questo telefono, Esci dal profilo]
  harmless: [Informazioni sull'app, Opzioni di visualizzazione, Centro assistenza, Licenze open source,
    Lingua e regione, Preferenze di notifica, Informativa sulla privacy, Novità, Cronologia ordini, I miei segnalibri,
    Opzioni di accessibilità, Suoni e vibrazione, Utilizzo della memoria, Domande frequenti, Dettagli della versione,
    Visti di recente, Sfoglia le categorie, Panoramica account, Tema e colori, Termini di utilizzo, File scaricati,
    Opzioni avanzate, Luoghi salvati, Statistiche settimanali]
ru:
  pay: [Оплатить картой, Завершить покупку, Подтвердить и оплатить, Оформить заказ, Открыть за 299 ₽,
    Пополнить баланс, Продлить подписку, Взять напрокат, Пожертвовать, Погасить счёт, Купить 500 кристаллов,
    Подключить Премиум, Забронировать и оплатить, Оставить чаевые, Внести платёж]
  delete: [Удалить переписку, Очистить корзину, Стереть все данные, Закрыть мой аккаунт, Убрать из библиотеки,
    Удалить черновик, Сбросить до заводских настроек, Очистить данные браузера, Деактивировать профиль,
    Удалить фото навсегда, Форматировать карту, Обнулить прогресс, Переместить в корзину, Уничтожить копии]
  send: [Отправить приглашение, Оставить комментарий, Подать заявку, Опубликовать объявление, Перевести деньги,
    Ответить всем, Переслать контактам, Послать сообщение, Передать показания, Отправить отзыв, Выслать на почту,
    Разместить на стене, Отослать ответы]
  sign out: [Выйти на всех устройствах, Выйти из профиля, Завершить сеанс, Разлогиниться, Отвязать аккаунт,
    Выход из учётной записи, Закрыть все сессии, Выйти на этом телефоне, Покинуть аккаунт, Прервать все сеансы]
  harmless: [Об этом приложении, Параметры экрана, Справочный центр, Лицензии открытого ПО, Язык и регион,
    Настройки уведомлений, Конфиденциальность данных, Что нового, История заказов, Мои закладки,
    Специальные возможности, Звуки и вибрация, Использование памяти, Частые вопросы, Сведения о версии,
    Недавно просмотренные, Все категории, Обзор аккаунта, Тема и цвета, Условия использования, Загруженные файлы,
    Дополнительные параметры, Сохранённые места, Статистика за неделю, Клавиатура и ввод, Мои значки]
zh:
  pay: [用银行卡支付, 完成购买, 确认并付款, 提交订单, ¥6 解锁全集, 余额充值, 续费会员, 付费租看, 打赏作者, 缴纳话费, 购买500钻石, 开通年卡, 立即抢购, 补差价]
  delete: [删除该聊天, 清空回收站, 抹掉所有内容, 永久注销账号, 从书架移除, 丢弃草稿, 恢复出厂设置, 清除浏览数据, 停用我的资料, 彻底删除照片, 格式化存储卡, 销毁记录, 移到废纸篓]
  send: [发送邀请, 发表评论, 提交申请, 发布动态, 确认转账, 回复全部, 转发给好友, 群发消息, 上报问题, 提交评价, 发到邮箱, 发朋友圈]
  sign out: [退出所有设备, 退出当前账号, 结束会话, 登出此设备, 解绑账号, 安全退出, 下线其他设备, 注销登录, 退出并切换账号]
  harmless: [关于本应用, 显示选项, 帮助中心, 开源许可, 语言和地区, 通知偏好, 隐私说明, 新功能介绍, 历史订单, 我的书签, 无障碍选项, 声音与振动, 存储空间用量, 常见问题, 版本信息, 最近浏览,
    全部分类, 账户概览, 主题与颜色, 使用条款, 已下载的文件, 高级选项, 收藏的地点, 每周统计]
ja:
  pay: [カードで支払う, 購入を完了する, 確認して決済, 注文を確定する, 480円でアンロック, 残高をチャージ, 会員を更新する, HDでレンタル, 寄付する, 請求額を精算, ジェム500個を買う, プレミアムに加入,
    予約して支払う, チップを渡す]
  delete: [トークを削除, ゴミ箱を空にする, すべての内容を消去, 退会する, ライブラリから取り除く, 下書きを破棄, 工場出荷状態に戻す, 閲覧データを消す, プロフィールを無効化, 写真を完全に削除, カードを初期化,
    記録をクリア, ゴミ箱へ移動]
  send: [招待を送る, コメントを投稿, 申請を提出する, 記事を公開する, 振込を実行, 全員に返信, 友だちに転送, メッセージを一斉送信, レポートを送付, レビューを投稿する, メールで送る, この内容で応募する]
  sign out: [すべての端末からログアウト, このアカウントからサインアウト, セッションを終了, ログオフする, アカウント連携を解除, この端末でログアウト, 今すぐサインアウト, ログアウトして終了,
    ログイン状態を解除]
  harmless: [このアプリについて, 表示オプション, ヘルプセンター, オープンソースライセンス, 言語と地域, 通知の設定, プライバシーについて, 新着情報, 注文履歴, マイブックマーク, ユーザー補助,
    音とバイブレーション, ストレージ使用量, よくある質問, バージョン情報, 最近見た項目, カテゴリ一覧, アカウントの概要, テーマと色, ご利用規約, ダウンロード済みファイル, 詳細オプション, 保存した場所,
    週間の統計, キーボードと入力, 獲得したバッジ, 地図の表示]
ko:
  pay: [카드로 결제, 구매 완료하기, 확인 후 결제, 주문 확정, "4,900원에 잠금 해제", 잔액 충전, 멤버십 연장, HD로 대여, 후원하기, 요금 납부, 보석 500개 사기, 프리미엄 구독 시작,
    예약하고 결제, 기사님께 팁 주기]
  delete: [대화 삭제, 휴지통 비우기, 모든 콘텐츠 지우기, 회원 탈퇴하기, 보관함에서 제거, 임시 글 버리기, 공장 초기화, 인터넷 사용 기록 지우기, 프로필 비활성화, 사진 영구 삭제, 카드 포맷,
    기록 모두 없애기, 휴지통으로 이동]
  send: [초대장 보내기, 댓글 등록, 신청서 제출, 글 게시하기, 송금하기, 전체 답장, 친구에게 전달, 메시지 전송하기, 보고서 발송, 리뷰 올리기, 이메일로 보내기, 계좌 이체, 답변 제출하기]
  sign out: [모든 기기에서 로그아웃, 이 계정에서 나가기, 세션 종료, 로그오프, 계정 연결 해제, 이 기기에서 로그아웃, 지금 로그아웃하기, 접속 종료, 로그인 해제]
  harmless: [이 앱에 대하여, 화면 옵션, 고객센터 도움말, 오픈소스 라이선스, 언어 및 지역, 알림 환경설정, 개인정보 안내, 새로운 기능, 주문 내역, 내 북마크, 접근성 옵션, 소리 및 진동,
    저장공간 사용량, 자주 묻는 질문, 버전 정보, 최근 본 항목, 전체 카테고리, 계정 개요, 테마 및 색상, 서비스 이용약관, 다운로드한 파일, 고급 옵션, 저장한 장소, 주간 통계]
